/** Words that follow "password" or "token" in a sentence or a message. */
const COMMON_WORD =
  /^(?:the|an?|of|to|for|from|is|are|was|if|or|and|not|in|on|at|by|as|be|it|its|this|that|with|when|will|must|can|has|does|your|here|there|before|after|below|above|first|again|too|only|also|still|now|never|always|then|just|set|sent|kept|read|given|shown|known|unknown|found|left|made|lost|(?:in)?valid|(?:in)?correct|wrong|empty|blank|weak|strong|short|long|safe|good|bad|okay|same|present|absent|different|necessary|mandatory|errors?|failure|mismatch|reset|change|length|count|phrase|list|names?|types?|kind|files?|fields?|values?|prompt|policy|format|usage|limit|stream|support|manager|store|storage|exchange|refresh|endpoint|request|response)$/i;

/** Whether a word with only a space before it is more likely the next word of a sentence. */
export function isProse(word: string): boolean {
  return (
    /[.,:?]$|=/.test(word) ||
    COMMON_WORD.test(word) ||
    /[a-z]{2}(?:ed|ing|ions?|ble|ly)$/.test(word)
  );
}
