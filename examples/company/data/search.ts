import { stemmer } from 'stemmer';
import { isSlipOf } from '../../../server/planning/builtin/text/spelling';
import type { Article } from './articles';

const COMMON = new Set(
  'a an and are can do doe for get have how i in is it my new not of on or our the to we what will with'.split(
    ' ',
  ),
);

function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/\b(e|wi)-/g, '$1')
      .match(/[a-z\d]+/g) ?? []
  );
}

function stemsOf(text: string): Set<string> {
  return new Set(
    wordsOf(text)
      .map((word) => stemmer(word))
      .filter((stem) => !COMMON.has(stem)),
  );
}

/** The articles that a query is about, best first. A word found only in the body ranks, but never selects. */
export function searchArticles(articles: Article[], query: string): Article[] {
  const known = articles.flatMap(({ title, keywords }) => wordsOf(`${title} ${keywords}`));
  const mended = wordsOf(query).map((typed) =>
    known.includes(typed) ? typed : (known.find((word) => isSlipOf(typed, word)) ?? typed),
  );
  const wanted = [...stemsOf(mended.join(' '))];
  const hits = (text: string): number => {
    const stems = stemsOf(text);
    return wanted.filter((stem) => stems.has(stem)).length;
  };
  const scored = articles
    .map((article) => {
      const headline = hits(article.title) + 2 * hits(article.keywords);
      return { article, score: headline && headline + hits(article.body) / 4 };
    })
    .sort((a, b) => b.score - a.score);
  const bar = Math.max(1, 0.7 * (scored[0]?.score ?? 0));
  return scored
    .filter(({ score }) => score >= bar)
    .slice(0, 3)
    .map(({ article }) => article);
}
