export function addTo<K, V>(groups: Map<K, V[]>, key: K, member: V): void {
  const group = groups.get(key);
  if (group) group.push(member);
  else groups.set(key, [member]);
}

/** False if the set had the member already. */
export function addIfNew<T>(set: Set<T>, member: T): boolean {
  const isNew = !set.has(member);
  set.add(member);
  return isNew;
}
