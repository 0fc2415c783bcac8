import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Filter } from '../../inspect/filter';
import { FIRST_STATE, type InspectorState } from '../../inspect/inspector/data';

export interface Navigation {
  readonly state: InspectorState;
  readonly isReport: boolean;
  /** A `filter` is added to the present one, and `undefined` removes a value. */
  go(this: void, change: Partial<InspectorState>): void;
  /** Remembers a row without asking for the page again. */
  select(this: void, row: string): void;
}

export const NavigationContext = createContext<Navigation>({
  state: FIRST_STATE,
  isReport: false,
  go() {},
  select() {},
});

export function useNavigation(): Navigation & { showCalls(this: void, filter: Filter): void } {
  const navigation = useContext(NavigationContext);
  return {
    ...navigation,
    showCalls: (filter) =>
      navigation.go({ page: 'calls', filter, call: undefined, row: undefined }),
  };
}
