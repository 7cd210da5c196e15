// Mintlify: https://mintlify.com/docs/create/text#links and /docs/create/redirects
import { isDoc, isWithin, joinPath } from '../../base/paths.ts';
import { below, withoutExtension } from '../files.ts';
import { joinRoute, withoutSlash } from '../routes.ts';
import { doubtAboutTitles } from '../headings.ts';
import { captures, capturesInProse, sourceOf } from '../source.ts';
import type { Generator, Place, Rules } from './generator.ts';
import { docsIn, importsOf, orBeside, readAsUrl, type Served, staticRoute, tableOf } from './served.ts';

export const mintlify: Generator = {
  name: 'Mintlify',
  markers: ['docs.json', 'mint.json'],
  // TypeDoc and other tools also write a `docs.json`.
  accepts: (marker, text) => marker.endsWith('mint.json') || /"(?:navigation|theme|redirects)"\s*:|mintlify/.test(text),
  content: ['.'],
  rules,
};

function rules(place: Place): Rules {
  const { context, root } = place;
  const own = sourceOf(context, place.config);
  // Any part of the config, such as its redirects, can lie in a file of its own.
  const parts = captures(own, /"\$ref"\s*:\s*"([^"#]+)/g).map((path) => sourceOf(context, joinPath(root, path)));
  const config = [own, ...parts].join('\n');
  const routeOf = (file: string): string =>
    withoutSlash(joinRoute(withoutExtension(below(root, file))).replace(/\/index$/, '/'));
  const site: Served = {
    pages: tableOf(
      place,
      () => docsIn(place, root),
      (file) => [routeOf(file), joinRoute(withoutExtension(below(root, file)))],
    ),
    statics: [root],
    generated: ['/', ...captures(config, /"source"\s*:\s*"(\/[^"]*)/g)],
    guess: (route) => joinPath(root, `${route}.mdx`),
  };
  const maker = /"(?:openapi|asyncapi)"/.test(config) ? 'an API description' : undefined;
  return {
    read(page, link, path) {
      if (link.kind === 'tag') return undefined;
      // Each page is served as Markdown too, at its route with `.md`.
      const url = isDoc(path) ? withoutExtension(path) : path;
      const reading = readAsUrl(place, site, joinRoute(below(root, page)), url);
      // The route of a folder leads to the first page in it.
      const isFolder = context.workspace.resolve(joinPath(root, reading.route ?? '')).kind === 'directory';
      const doubt = reading.doubt ?? (isFolder ? 'the site leads to the first page of this folder' : undefined);
      const files = [...reading.files, ...(path.startsWith('.') ? [] : [joinPath(root, path)])];
      return orBeside({ ...reading, files, doubt, generator: reading.generator ?? maker }, page, path);
    },
    routeOf: (file) => (isDoc(file) && isWithin(file, root) ? routeOf(file) : staticRoute(site, file)),
    includesOf: (page) => importsOf(place, page, root),
    doubtAbout: (page, fragment) =>
      fragment.startsWith('param-')
        ? 'it may name a field'
        : doubtAboutTitles(
            capturesInProse(context, page, /\s(?:title|label)="([^"\n]+)"/g),
            fragment,
            'a step, a tab or a panel',
          ),
    linkComponents: /^(?:Card|Tile)$/,
  };
}
