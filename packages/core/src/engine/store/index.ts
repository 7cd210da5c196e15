// Keeps each result with the questions that it asked. The command, Nx and sessions all work from it.
import { unlessUnreadable } from '../../base/errors.ts';
import type { Context } from '../../context/context.ts';
import { useEarlierAnswers } from '../../workspace/memoized.ts';
import { answerTo, type Dependency, dependencyOf } from '../../workspace/questions.ts';
import type { Question, QuestionRecord } from '../../workspace/record.ts';
import type { Tree } from '../../workspace/tree.ts';
import { type Changes, type Heading, noChanges, type StoreFile } from './file.ts';
import {
  hasSameInputs,
  isCurrent,
  markOutdated,
  newNode,
  type Node,
  type Rechecker,
  type StoredQuestion,
} from './graph.ts';
import { type Entry, pack, type Rows, unpack } from './packed.ts';

/** A long-lived store is rebuilt from what is still in use after this many new nodes, and after as many as it holds. */
const LEAST_GROWTH = 2000;

/** Without those that choose what to run or how to judge the whole: they change no subject's result. */
function settingsKey({ settings, parsed }: Context): string {
  const {
    only: _only,
    failOn: _failOn,
    cache: _cache,
    baseline: _baseline,
    git: _git,
    published: _published,
    web: _web,
    ...rest
  } = settings;
  return JSON.stringify([
    Object.entries(rest)
      .filter(([, value]) => value !== undefined)
      .sort(),
    parsed.parserId,
  ]);
}

export class ResultStore {
  readonly #file: StoreFile | undefined;
  #settings: string | undefined;
  #listing: string | undefined;
  #entries = new Map<string, Entry>();
  /** By key, which for a question about a file's content is the index from that path to its results. */
  #questions = emptyQuestions();
  /** The latest node of each narrow question. */
  #answers = new Map<string, Node>();
  /** Of the records of the latest context. */
  #adopted = new Map<QuestionRecord, Node>();
  /** Undefined unless the rows came from the file. */
  #changes: Changes | undefined;
  /** Goes up whenever all nodes are replaced. */
  generation = 0;
  #size = 0;
  #growth = 0;
  #hasNews = false;

  /** It reads the file at once, which a caller can have it do while git lists the tree. */
  constructor(file?: StoreFile) {
    this.#file = file;
    const saved = file?.load();
    if (!saved) return;
    this.#fill(saved, saved);
    this.#changes = noChanges();
  }

  /**
   * Finds out which answers no longer hold in this context. Call it before any other method, and again for another
   * context. `changed` spares a look at every file, and must name all whose content changed since the last call.
   */
  refresh(context: Context, changed?: Iterable<string>): void {
    const { tree } = context.workspace;
    const key = settingsKey(context);
    this.#adopted = new Map();
    if (key !== this.#settings)
      this.#fill({ questions: [], nodes: [], entries: [] }, { settings: key, listing: undefined });
    else if (this.#growth > Math.max(this.#size, LEAST_GROWTH))
      this.#fill(pack(this.#entries), { settings: key, listing: this.#listing });
    const rechecker = this.#recheckerFor(context);
    useEarlierAnswers(context.workspace, (name, args) => {
      const node = this.#answers.get(answerKey(name, args));
      return node && hasSameInputs(node, rechecker) ? node : undefined;
    });

    const { listing, content, outside } = this.#questions;
    for (const question of outside.values()) this.#askAgain(tree, question);
    const id = tree.listingId();
    if (id !== this.#listing) for (const question of listing.values()) this.#askAgain(tree, question);
    const suspects =
      changed && id === this.#listing ? Array.from(changed, (path) => content.get(`read ${path}`)) : content.values();
    for (const question of suspects) if (question) this.#readAgain(tree, question);
    this.#hasNews ||= id !== this.#listing && this.#entries.size > 0;
    this.#listing = id;
  }

  /** Undefined unless working it out again would give the same. */
  get<T>(context: Context, key: string): { value: T; record: QuestionRecord } | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    if (this.holds(context, entry.node)) return { value: entry.value as T, record: entry.node };
    this.#drop(key);
    return undefined;
  }

  /**
   * For a value that depends on which questions lie behind the narrow ones too. It is dropped once any of those has
   * another answer, so that `get` does not find it.
   */
  dropIfTouched(key: string): void {
    if (this.#entries.get(key)?.node.state !== 'current') this.#drop(key);
  }

  #drop(key: string): void {
    if (this.#entries.delete(key)) this.#changes?.keys.add(key);
  }

  /** Whether the answers on a record still hold. It must be one that this store gave, in this `generation`. */
  holds(context: Context, record: QuestionRecord): boolean {
    if ((record as Node).state === 'current') return true;
    this.#hasNews = true;
    return isCurrent(record as Node, this.#recheckerFor(context));
  }

  /** Returns the record in a form that `holds` takes, and stores nothing. */
  watch(record: QuestionRecord): QuestionRecord {
    return this.#adopt(record);
  }

  /** The value must be plain JSON, and nobody may change it afterwards. Returns the record as `get` will. */
  set(key: string, record: QuestionRecord, value: unknown): QuestionRecord {
    const node = this.#adopt(record);
    this.#entries.set(key, { node, value });
    this.#changes?.keys.add(key);
    this.#hasNews ||= !isNeverReused(node);
    return node;
  }

  /** Whether some result has asked this, and the answer still holds. */
  knows(key: string): boolean {
    return this.#questions[dependencyOf(key)].has(key);
  }

  /** The files whose content some result depends on. */
  pathsRead(): string[] {
    return Array.from(this.#questions.content.keys(), (key) => key.slice('read '.length));
  }

  /** A store for another tree, which starts from these results and is never saved. */
  copy(): ResultStore {
    const copy = new ResultStore();
    if (this.#settings) copy.#fill(pack(this.#entries), { settings: this.#settings, listing: this.#listing });
    return copy;
  }

  save(): void {
    if (!this.#hasNews || this.#settings === undefined) return;
    this.#file?.save({ settings: this.#settings, listing: this.#listing }, this.#entries, this.#changes);
    this.#hasNews = false;
  }

  #fill(rows: Rows, { settings, listing }: Heading): void {
    const { questions, answers, entries } = unpack(rows);
    this.#questions = emptyQuestions();
    for (const question of questions) this.#questions[dependencyOf(question.key)].set(question.key, question);
    this.#answers = new Map();
    for (const node of answers) this.#noteAnswer(node);
    this.#entries = entries;
    [this.#settings, this.#listing] = [settings, listing];
    this.#changes = undefined;
    this.#size = rows.nodes.length;
    this.#growth = 0;
    this.generation += 1;
  }

  #recheckerFor(context: Context): Rechecker {
    const onRenewed = (node: Node): void => {
      this.#changes?.nodes.add(node);
      this.#noteAnswer(node);
    };
    return { context, adopt: this.#adopt, onRenewed };
  }

  #noteAnswer(node: Node): void {
    if (node.narrow) this.#answers.set(answerKey(node.narrow.name, node.narrow.args), node);
  }

  /** True when the answer still holds. */
  #askAgain(tree: Tree, question: StoredQuestion): boolean {
    const holds = unlessUnreadable(() => answerTo(tree, question.key)) === question.answer;
    if (!holds) this.#forget(question);
    return holds;
  }

  #readAgain(tree: Tree, question: StoredQuestion): void {
    const stamp = tree.source.stampOf?.(question.key.slice('read '.length));
    if (stamp !== undefined && stamp === question.stamp) return;
    if (!this.#askAgain(tree, question) || stamp === question.stamp) return;
    question.stamp = stamp;
    this.#changes?.questions.add(question);
    this.#hasNews = true;
  }

  #forget(question: StoredQuestion): void {
    this.#questions[dependencyOf(question.key)].delete(question.key);
    markOutdated(question.askers);
  }

  readonly #adopt = (record: QuestionRecord): Node =>
    'users' in record ? (record as Node) : (this.#adopted.get(record) ?? this.#nodeFor(record));

  #nodeFor(record: QuestionRecord): Node {
    const questions = Array.from(record.questions, this.#intern);
    const parts = Array.from(record.parts, this.#adopt).filter(isNotEmpty);
    // Most remembered work only passes on the work of one other.
    const isWrapper = !record.narrow && questions.length === 0 && parts.length === 1;
    const node = isWrapper ? (parts[0] as Node) : newNode(questions, parts, record.narrow);
    this.#adopted.set(record, node);
    this.#noteAnswer(node);
    this.#growth += 1;
    return node;
  }

  readonly #intern = (question: Question): StoredQuestion => {
    const { key, answer, stamp } = question;
    const questions = this.#questions[dependencyOf(key)];
    let stored = questions.get(key);
    if (stored?.answer === answer) return stored;
    // The file changed after `refresh` had looked at it.
    if (stored) this.#forget(stored);
    questions.set(key, (stored = { key, answer, stamp, askers: [], row: undefined }));
    return stored;
  };
}

const emptyQuestions = (): Record<Dependency, Map<string, StoredQuestion>> => ({
  listing: new Map(),
  content: new Map(),
  outside: new Map(),
});

const answerKey = (name: string, args: readonly string[]): string => `${name}\0${args.join('\0')}`;

const isNotEmpty = ({ questions, parts, narrow }: Node): boolean =>
  questions.length + parts.length > 0 || narrow !== undefined;

/** Such a result alone is no reason to write the file again. */
const isNeverReused = ({ questions }: Node): boolean => questions.some(({ key }) => key.startsWith('once '));
