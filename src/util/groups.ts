export function addTo<K, V>(groups: Map<K, V[]>, key: K, member: V): void {
  const group = groups.get(key);
  if (group) group.push(member);
  else groups.set(key, [member]);
}

/** Adds a member to a set. Returns false if it was already there. */
export function addIfNew<T>(set: Set<T>, member: T): boolean {
  const isNew = !set.has(member);
  set.add(member);
  return isNew;
}

/** The first member with each key and how many have that key, the most common first. */
export function mostCommon<T>(
  members: readonly T[],
  keyOf: (member: T) => unknown,
): { first: T; count: number }[] {
  const counts = new Map<unknown, { first: T; count: number }>();
  for (const member of members) {
    const key = keyOf(member);
    const known = counts.get(key) ?? { first: member, count: 0 };
    counts.set(key, known);
    known.count++;
  }
  return [...counts.values()].sort((a, b) => b.count - a.count);
}
