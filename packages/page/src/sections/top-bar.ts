import { h } from '../dom.ts';

export function topBar(sections: readonly HTMLElement[]): HTMLElement {
  const links = sections.map((section) => h('a', { href: `#${section.id}` }, section.querySelector('h2')?.textContent));
  return h(
    'header',
    { class: 'top' },
    h('span', { class: 'brand' }, 'nx-stale'),
    h('nav', { 'aria-label': 'Sections' }, links),
    themeButton(),
  );
}

/** The page follows the system until this is pressed. */
function themeButton(): HTMLElement {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const { dataset } = document.documentElement;
  const isDark = (): boolean => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const button = h('button', { type: 'button', class: 'theme', 'aria-label': 'Dark theme', title: 'Dark theme' });
  const update = (): void => button.setAttribute('aria-pressed', String(isDark()));
  button.addEventListener('click', () => {
    dataset.theme = isDark() ? 'light' : 'dark';
    update();
  });
  system.addEventListener('change', update);
  update();
  return button;
}
