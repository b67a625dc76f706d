export const View = <T,>(p: T) => <b>{p}</b>;
