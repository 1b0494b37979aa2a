import type { UseCase } from '../../../domain/use-case';
import { USE_CASES, saveUseCase } from '../../../policy/use-cases';
import { bodiesOf, type Section } from '../section';

/** None is ever removed: its retention governs the content of its past runs. */
export const useCases: Section<'useCases', UseCase> = {
  name: 'useCases',
  read: (db) => bodiesOf(db, USE_CASES),
  toFile: (useCase) => useCase,
  fromFile: (useCase) => useCase,
  save: (caller, key, useCase) => saveUseCase(caller, { key, ...useCase }),
};
