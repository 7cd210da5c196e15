// Bundles all that runs on Node. Start-up is much of a run, and Node reads CommonJS several times faster than ES modules.
// It takes about 35 ms for each megabyte and a third of one for each file, so a run loads a few files with what it needs.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';

/** Each becomes one file, with all that it imports and that no group before it holds. */
const GROUPS = {
  base: /core\/src\/(?:base\/|config\/files|transaction\/layout|workspace\/(?:cache|fingerprint|root))|levenshtein/,
  declarations: /core\/src\/engine\/config-schema\.ts$/,
  engine: /core\/src\/engine\/(?:check|open|run)\.ts$/,
  links: /core\/src\/features\/links\/check\.ts$/,
  repairs: /core\/src\/(?:engine\/guard|features\/(?:links|history)\/diagnose)\.ts$/,
  text: /core\/src\/report\/formats\/text\.ts$/,
  checks: /core\/src\/features\/(?!web)[^/]+\/check(?:-past)?\.ts$/,
};

/** Large libraries that the source imports at its top. Each is loaded when one of its names is first used. */
const ON_FIRST_USE = ['diff', 'htmlparser2', 'js-yaml', 'jsonc-parser', 'oxc-parser', 'smol-toml', 'unbash', 'yaml'];
const [STAND_IN, LIBRARY] = ['\0stand-in:', '\0library:'];

/** The source gets a stand-in for each such library. The library's own file holds only what the source imports of it. */
function loadOnFirstUse(sources) {
  const text = sources.map((file) => fs.readFileSync(file, 'utf8')).join('\n');
  const namesFrom = (library) => {
    const lists = [...text.matchAll(new RegExp(`^import \\{([^}]*)\\} from '${library}'`, 'gm'))];
    const items = lists.flatMap(([, list]) => list.split(',')).map((item) => item.trim().split(' ')[0]);
    return [...new Set(items)].filter((name) => name && name !== 'type');
  };
  return {
    name: 'load on first use',
    resolveId(source, importer = '') {
      if (source.startsWith(LIBRARY)) return source;
      if (importer.startsWith(STAND_IN)) return { id: source, external: true };
      const isFromSource = !importer.startsWith(LIBRARY) && !path.relative('.', importer).includes('node_modules');
      return ON_FIRST_USE.includes(source) && isFromSource ? STAND_IN + source : undefined;
    },
    load(id) {
      const [, library] = id.split(':');
      if (id.startsWith(LIBRARY)) return `export { ${namesFrom(library)} } from '${library}';`;
      if (!id.startsWith(STAND_IN)) return undefined;
      return `let library;
        for (const name of ${JSON.stringify(namesFrom(library))}) {
          const get = () => (library ??= require('./library-${library}.cjs'))[name];
          Object.defineProperty(exports, name, { enumerable: true, get });
        }`;
    },
  };
}

/**
 * The JavaScript of a native library goes in too, which is why its version is exact. It loads faster so, and under Yarn's
 * Plug'n'Play an ES module cannot be required. `loader` is the file that finds the binary, from where it is installed.
 */
const findBinaryInPlace = (library, loader, fromMain) => ({
  name: `find the binary of ${library} in place`,
  load: {
    filter: { id: loader },
    handler: (file) =>
      `import * as node from 'node:module';
      import { pathToFileURL } from 'node:url';
      const installedAt = new URL('${fromMain}', pathToFileURL(node.createRequire(__filename).resolve('${library}')));
      ${fs.readFileSync(file, 'utf8').replaceAll('import.meta.url', 'installedAt')}`,
  },
});

/** Writes `dist/bundle/NAME.cjs` for each entry, and what they share beside it. Returns the files that gave code to any. */
export async function bundle(entries, { sources, define, minify }) {
  const libraries = ON_FIRST_USE.map((name) => [`library-${name}`, LIBRARY + name]);
  const groups = Object.entries(GROUPS).map(([name, pattern]) => ({
    name,
    test: (file) => pattern.test(file.replaceAll(path.sep, '/')),
  }));
  const { output } = await build({
    input: { ...entries, ...Object.fromEntries(libraries) },
    platform: 'node',
    external: ['@nx/devkit', 'nx'],
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19', define },
    plugins: [
      loadOnFirstUse(sources),
      findBinaryInPlace('satteri', /satteri[\\/]index\.js$/, '../index.js'),
      findBinaryInPlace('oxc-parser', /oxc-parser[\\/]src-js[\\/]bindings\.js$/, 'bindings.js'),
    ],
    // The compiler's client looks for its binary with `import.meta.resolve`, in a function that is never called here.
    checks: { emptyImportMeta: false, ineffectiveDynamicImport: false },
    // An entry holds nothing that other files need, or loading one of those could run the command.
    preserveEntrySignatures: 'strict',
    output: {
      dir: 'dist/bundle',
      format: 'cjs',
      exports: 'named',
      strict: true,
      // A caller may print the name of a class, and a stack is of little use without those of functions.
      keepNames: true,
      minify,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      codeSplitting: { groups },
    },
  });
  return output.flatMap(({ modules = {} }) => Object.keys(modules).filter((file) => modules[file].renderedLength > 0));
}
