// What became of any identifier, such as a member of a class or an option.
import type { Node } from 'oxc-parser';
import { isScript } from '../../code/parse.ts';
import { nodesIn, plainKey } from '../../code/syntax.ts';
import type { Context } from '../../context/context.ts';
import type { PastFiles } from '../../history/past-files.ts';
import { currentText } from '../../history/substance.ts';
import { holdsWord, isSameButForName, programOf, wordsInPlaceOf } from './likeness.ts';
import { byText, findLoss, type NameChange } from './loss.ts';

/**
 * The change in which the name was last declared in one of these files, such as the one that declares its class. A
 * file may be gone. Where it is no script, or `anyUse` is set, each occurrence of the word counts as a declaration.
 */
export async function historyOfName(
  context: Context,
  past: PastFiles,
  name: string,
  given: readonly string[],
  { anyUse = false } = {},
): Promise<NameChange | undefined> {
  const holds = (path: string, text: string): boolean =>
    holdsWord(text, name) && (anyUse || !isScript(path) || declarationsOf(name, path, text).length > 0);
  const files = given.filter((file) => !holds(file, currentText(context, file)));
  const loss = await findLoss(context, past, { id: `name ${name} ${anyUse}`, files, holds: byText(past, holds) });
  if (!loss) return undefined;
  const { commit, file } = loss;
  const rename = async (): Promise<Pick<NameChange, 'renamedTo' | 'isProven'>> =>
    renameIn(file, name, await loss.before(file), await loss.after(file));
  const found = await (commit ? past.answers.recall(`renamed name ${name} ${commit.id}:${file}`, rename) : rename());
  return { commit, file, isProven: false, ...found };
}

function declarationsOf(name: string, path: string, text: string): Node[] {
  const program = programOf(path, text);
  return (program ? nodesIn(program) : []).filter((node) => {
    const id = 'key' in node ? node.key : 'id' in node ? node.id : undefined;
    return id && plainKey(id, 'computed' in node && node.computed) === name;
  });
}

export function renameIn(
  file: string,
  name: string,
  before: string,
  after: string,
): Pick<NameChange, 'renamedTo' | 'isProven'> {
  const [best, second] = [...wordsInPlaceOf(name, before, after)].sort((a, b) => b[1] - a[1]);
  if (!best || best[1] === second?.[1]) return { isProven: false };
  const [renamedTo, lines] = best;
  const old = declarationsOf(name, file, before);
  // `timeout?: number` is like many another option, so a declaration with no body needs a use that changed with it.
  const isTelling = lines > 1 || old.some((node) => nodesIn(node).some((part) => 'body' in part && part.body));
  return {
    renamedTo,
    isProven: isTelling && isSameButForName(old, name, declarationsOf(renamedTo, file, after), renamedTo),
  };
}
