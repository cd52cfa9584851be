// Results are lines of "VECTOR KEY VALUE". The key "depends-on" gives a version or an input of that vector.

function parse(text) {
  const vectors = new Map();
  for (const line of text.trim().split(/\r?\n/).filter(Boolean)) {
    const [name, key, ...value] = line.split(' ');
    if (!vectors.has(name)) {
      vectors.set(name, { versions: new Set(), results: new Map() });
    }
    if (key === 'depends-on') {
      vectors.get(name).versions.add(value.join(' '));
    } else {
      vectors.get(name).results.set(key, value.join(' '));
    }
  }
  return vectors;
}

const isSubset = (part, whole) => [...part].every((item) => whole.has(item));

/** The results that changed from `before` to `after` although nothing that they depend on did. */
export function brokenPromises(before, after) {
  const now = parse(after);
  return [...parse(before)].flatMap(([name, then]) => {
    if (!now.has(name) || !isSubset(then.versions, now.get(name).versions)) {
      return [];
    }
    const changed = [...then.results].filter(([key, value]) => (now.get(name).results.get(key) ?? value) !== value);
    return changed.map(([key]) => `${name} ${key} changed, though its version and inputs did not`);
  });
}

/** The lines that only one of the two has. */
export function differences(golden, results) {
  const [due, got] = [golden, results].map((text) => new Set(text.trim().split(/\r?\n/)));
  const onlyIn = (lines, others, label) => [...lines].filter((line) => !others.has(line)).map((line) => `${label} ${line}`);
  return [...onlyIn(got, due, 'got     '), ...onlyIn(due, got, 'expected')];
}
