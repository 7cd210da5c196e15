// The plugin's entry in nx.json.
import type { NxJsonConfiguration } from '@nx/devkit';
import { PLUGIN, type PluginOptions } from './options.ts';

/** Undefined when the plugin is not registered. */
export function registeredOptions({ plugins = [] }: NxJsonConfiguration): PluginOptions | undefined {
  const entry = plugins.find((plugin) => (typeof plugin === 'string' ? plugin : plugin.plugin) === PLUGIN);
  if (entry === undefined) return undefined;
  return (typeof entry === 'string' ? undefined : entry.options) ?? {};
}
