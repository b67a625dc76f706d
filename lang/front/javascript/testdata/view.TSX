export const View = <T,>(p: T) => <b>{p}</b>;
const list = <ul>
  {rows()}
</ul>;
