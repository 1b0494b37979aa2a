import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of server/, highest first. A folder imports only from rows below its own. */
const LAYERS = [
  ['cli', 'api'],
  ['audit', 'operations'],
  ['insights'],
  ['runs'],
  ['planning'],
  ['calls'],
  ['models', 'tools', 'knowledge'],
  ['registry', 'review'],
  ['policy', 'budget'],
  ['search', 'notices', 'a2a'],
  ['access'],
  ['evidence'],
  ['platform'],
  ['domain'],
];

const TESTS = ['**/*.test.ts', 'e2e/**', '**/testing/**'];
const restrict = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

const layerRules = LAYERS.slice(1).flatMap((row, index) =>
  row.map((folder) => {
    const forbidden = [...LAYERS.slice(0, index + 2).flat(), 'main', 'testing'].filter(
      (name) => name !== folder,
    );
    return {
      files: [`server/${folder}/**`],
      ignores: TESTS,
      rules: restrict(
        {
          regex: `^(\\.\\./)+(${forbidden.join('|')})(/|$)`,
          message: `${folder}/ imports only from the rows below its own.`,
        },
        { regex: '^(@/|(\\.\\./)+(examples|components|app)/)', message: 'Server code stands alone.' },
      ),
    };
  }),
);

export default tseslint.config(
  {
    ignores: [
      '.next',
      '.cache',
      'dist',
      'server/platform/generated',
      'next-env.d.ts',
      'test-results',
      'playwright-report',
    ],
  },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  ...layerRules,
  {
    files: ['server/api/**', 'server/cli/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[property.name=/^(db|pool)$/]',
          message: 'Routers call functions; they do not query.',
        },
      ],
    },
  },
  {
    files: ['app/**/*.{ts,tsx}', 'components/**/*.{ts,tsx}'],
    ignores: TESTS,
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      ...restrict(
        {
          regex: '^(@/|(\\.\\./)+)(server/(?!domain/)|examples/)|^(pg|pg-boss|@prisma/.*)$',
          allowTypeImports: true,
          message: 'The console imports server/domain, and only types from the rest.',
        },
        { regex: '^next/link$', message: 'Use components/ui/link.' },
      ),
    },
  },
);
