// Answers a query. The box loads this, and all that it imports, on first use.
import { Index } from "./search-index.js";
import { passageOf } from "./search-passage.js";
import { understand } from "./search-query.js";
import { ranked } from "./search-ranking.js";

const POLL_MILLISECONDS = 400;

export class Finder {
  static async open(hub, names) {
    return new Finder(await Index.open(hub, names));
  }

  constructor(index) {
    this.index = index;
    this.filters = index.settings.filters; // its keys are each filter's values
    this.isStale = Boolean(index.settings.isStale);
  }

  /** Wait until the server has a newer index than this one. */
  async outlived() {
    while (await this.index.isBeingRenewed()) await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }

  close() {
    this.index.close();
  }

  async find(typed, filters) {
    const query = await understand(typed, this.index);
    const all = await ranked(query, this.index);
    const passing = await Promise.all(Object.entries(filters).map(([filter, value]) => this.index.passing(filter, value)));
    const wanted = all.filter((result) => passing.every((ids) => ids.has(result.id)));
    const repetitions = await this.index.passing("repeats", "copy");
    for (const result of wanted) result.isRepetition = repetitions.has(result.id);
    return new Answer(query, wanted, all.length - wanted.length, this.index);
  }
}

class Answer {
  constructor(query, results, filteredOut, index) {
    this.query = query;
    this.waiting = results;
    this.shownPages = new Set(); // a copy or a translation counts as the page that it repeats
    this.filteredOut = filteredOut;
    this.index = index;
  }

  /** A waiting repetition is not counted, since its original nearly always matches too. */
  get left() {
    return this.waiting.filter((result) => !result.isRepetition).length;
  }

  get total() {
    return this.shownPages.size + this.left;
  }

  /** So many more results, each with its `title`, `repository`, `path`, `place`, `filters` and passage. */
  async next(count) {
    const some = this.waiting.splice(0, count);
    const described = await Promise.all(some.map((result) => this.described(result)));
    const shown = described.filter((result) => result && this.isFirstOf(result.page));
    const withdrawn = some.length - shown.length;
    return withdrawn ? [...shown, ...(await this.next(withdrawn))] : shown;
  }

  isFirstOf(page) {
    return !this.shownPages.has(page) && this.shownPages.add(page);
  }

  async described(result) {
    const data = await result.data();
    const passage = passageOf(result, data, this.query, this.index.settings.hiddenMark);
    if (!passage) return undefined;
    const path = data.url.replace(/index\.html%23(.*)\.html$/, "#$1");
    const repository = this.index.memberAt(path);
    const page = `${repository}/${data.meta.page ?? path}`;
    return { ...passage, isNamed: result.isNamed, repository, path, page, title: data.meta.title ?? "", place: data.meta.place, filters: data.filters };
  }
}
