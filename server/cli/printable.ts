/** Text from a card or a server must not be able to steer the terminal, or to turn the rest of its line around. */
export const printable = (line: string): string => line.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
