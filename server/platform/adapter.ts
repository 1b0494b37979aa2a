import { PrismaPg } from '@prisma/adapter-pg';
import { inTurn } from './in-turn';

/**
 * Prisma asks for the relations of an `include` all at once, even in a transaction, which has one connection.
 * pg has deprecated its own queue for that, so a transaction's statements take turns here.
 */
export class Adapter extends PrismaPg {
  override async connect(): ReturnType<PrismaPg['connect']> {
    const adapter = await super.connect();
    const start = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (isolation) => {
      const tx = await start(isolation);
      const [turn, query, execute] = [inTurn(), tx.queryRaw.bind(tx), tx.executeRaw.bind(tx)];
      tx.queryRaw = (statement) => turn(() => query(statement));
      tx.executeRaw = (statement) => turn(() => execute(statement));
      return tx;
    };
    return adapter;
  }
}
