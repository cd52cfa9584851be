// What the tables of cases share.

/** One case for each value, named after it. */
export const each = (name, values, make) => Object.fromEntries(values.map((value) => [`${name}-${value}`, make(value)]));
