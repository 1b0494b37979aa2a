import type { ExampleAgent } from './agent';
import { systemDiagnostics } from './diagnostics';
import { invoiceGenerator, paymentStatus, revenueCalculator } from './finance';
import { benefits, knowledgeSearch, legacyKnowledgeSearch } from './knowledge';
import { orderLookup, orderManagement, shipmentStatus } from './orders';
import { comparisonBuilder, customerLookup, productSpecs } from './sales';
import { ticketClassifier, ticketSearch } from './tickets';
import { cheapWriter, premiumWriter, toneChecker } from './writing';

export const AGENTS: ExampleAgent[] = [
  ticketClassifier,
  ticketSearch,
  knowledgeSearch,
  legacyKnowledgeSearch,
  cheapWriter,
  premiumWriter,
  toneChecker,
  orderLookup,
  orderManagement,
  systemDiagnostics,
  productSpecs,
  comparisonBuilder,
  customerLookup,
  invoiceGenerator,
  paymentStatus,
  revenueCalculator,
  shipmentStatus,
  benefits,
];
