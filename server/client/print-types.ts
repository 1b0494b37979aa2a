// Run by the build, which keeps what it prints as the declaration of operations.ts.
import { openApiDocument } from '../api/openapi';
import { operationTypes } from '../api/operations';

process.stdout.write(operationTypes(openApiDocument('')));
