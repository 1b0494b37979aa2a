/** Requests that show the company at work, each with what to watch for. */
export const SUGGESTIONS = [
  {
    request: 'My VPN is down and I have a customer call in 20 minutes',
    shows: 'Five agents in a chain, from triage to a tone check.',
  },
  {
    request: 'How does our Enterprise plan compare with Vantora’s?',
    shows: 'Some of the same agents in a different graph.',
  },
  {
    request: 'Which enterprise customers had billing tickets last quarter, and what is their contract value?',
    shows: 'Agents of three teams, chained with no workflow.',
  },
  {
    request: 'Refund $40 on order ORD-1002, it arrived scratched',
    shows: 'A payment that waits for a reviewer.',
  },
  {
    request: 'What is the status of order ORD-1002?',
    shows: 'Staff get an answer. The customer does not: it is not their order.',
  },
  {
    request: 'How many vacation days do I get?',
    shows: 'Nothing fits until you register the benefits agent.',
  },
  { request: 'Book me a flight to Lisbon on Friday', shows: 'No agent fits, so it goes to a person.' },
];
