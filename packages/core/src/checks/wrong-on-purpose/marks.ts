// The words and signs with which writers mark an example as wrong or as right.

export type Mark = 'wrong' | 'right';

const WRONG_SIGN = /[❌✗✘✖🚫⛔👎❎]|:x:|:no_entry\w*:/u;
const RIGHT_SIGN = /[✅✓✔👍]|:white_check_mark:|:heavy_check_mark:/u;

// These are labels wherever they start a text: "Wrong way to load data".
const WRONG_START =
  /^(?:wrong|incorrect(?:ly)?|bad|avoid|(?:don['’]?t|do not|never)(?! (?:forget|hesitate|worry))|deprecated|legacy|outdated|obsolete|previously|formerly|instead of|anti-?patterns?|errors (?:stating|saying) that|not (?:this|ok|allowed|recommended|supported))\b/i;
const RIGHT_START =
  /^(?:correct(?:ly)?|good|better|best|prefer(?:red)?|recommended|instead\b(?! of)|do this|use this)\b/i;

// These start many a plain sentence too, such as "Before you begin", so they count only as a label of their own.
const AS_LABEL = String.raw`(?: (?:way|code|api|syntax|usage|examples?|version|style|approach|pattern|imports?|behaviou?r))?\s*(?:$|[:(,.!–—-]|v?\d)`;
const WRONG_LABEL = new RegExp(
  `^(?:before|old|previous|was|invalid|broken|removed|fail(?:s|ing)?|mistake|problem|issue|(?:type ?)?error)${AS_LABEL}`,
  'i',
);
const RIGHT_LABEL = new RegExp(`^(?:after|new|now|right|valid|fix(?:ed)?|solution|ok|do|current)${AS_LABEL}`, 'i');

/** Reads a heading, a comment, a title or a lead-in. A text with both signs, such as a legend, counts as wrong. */
export function markOf(text: string): Mark | undefined {
  if (WRONG_SIGN.test(text)) return 'wrong';
  if (RIGHT_SIGN.test(text)) return 'right';
  const words = text
    .replace(/[*_]/g, '')
    .replace(/^[^\p{L}`]+(?:the )?/iu, '')
    .trim();
  if (WRONG_START.test(words) || WRONG_LABEL.test(words) || /\b(?:WRONG|INCORRECT|BAD)\b/.test(words)) return 'wrong';
  return RIGHT_START.test(words) || RIGHT_LABEL.test(words) ? 'right' : undefined;
}

const SAYS_SO = new RegExp(
  [
    String.raw`no longer|any ?more|used to be|formerly|previously|deprecated|legacy|obsolete|superseded|in favou?r of`,
    String.raw`(?:was|were|been|is|are|got|now|we|be) (?:\w+ly )?(?:removed|renamed|dropped|replaced|deleted|moved)`,
    String.raw`(?:removed|renamed|dropped) (?:in|from|to|since)|replaces|replacement for`,
    String.raw`(?<!\b(?:if|when|unless|that|which) (?:\S+ ){0,4})(?:does|do|did|will|would)(?: not|n['’]t) (?:exist|work|compile)|won['’]t (?:work|compile)`,
    String.raw`there (?:is|are) no|no such|not (?:yet )?(?:exported|implemented|available|supported)`,
    String.raw`(?:before|prior to|until|up to) (?:\w+ )?v?\d+(?:\.\d|\b(?<=v\d+))|(?:older|earlier|previous|old) (?:versions?|releases?|api|name)`,
    String.raw`in (?:\S+ )?v?\d+(?:\.[\dx]+)+, (?:\w+ ){1,3}(?:could|had to|used to)`,
    String.raw`incorrect (?:code|usage|examples?)|(?:is|are) (?:wrong|incorrect)|typos?|misspel\w+|hypothetical|imagine`,
  ]
    .map((words) => String.raw`\b(?:${words})\b`)
    .join('|'),
  'i',
);

/** The same in Chinese and Japanese, which have no spaces between words: formerly, deprecated, removed, no longer. */
const SAYS_SO_IN_CJK = /此前|曾经|曾名为|原名|旧版|废弃|弃用|已移除|已删除|重命名|不再|以前|廃止|非推奨|削除され/;

/** Whether a sentence says that what it names is gone, wrong or made up. Words in code do not count. */
export const saysItIsWrong = (sentence: string): boolean =>
  [SAYS_SO, SAYS_SO_IN_CJK].some((it) => it.test(sentence.replace(/`[^`]*`/g, '``')));
