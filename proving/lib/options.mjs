import { parseArgs } from 'node:util';

export function refuse(usage) {
  console.error(usage);
  return process.exit(2);
}

/** The options of the command line, and the program under test. `--help` and a wrong word end with the usage. */
export function readOptions(usage, options) {
  try {
    const { values, positionals } = parseArgs({ allowPositionals: true, options: { ...options, help: { type: 'boolean' } } });
    if (values.help) {
      console.log(usage);
      process.exit(0);
    }
    return { values, command: positionals };
  } catch (error) {
    return refuse(`${error.message}\n${usage}`);
  }
}
