import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['**/build/', '**/dist/', '**/generated/']),
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [typescript.configs.strict], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { 'curly': 'error', 'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
);
