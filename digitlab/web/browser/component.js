// Makes a class into a Streamlit component.
//
// Streamlit calls a component again whenever its data or the theme changes. It runs the cleanup of the last
// call when the component goes, but also that of any call which a newer one overtook.

const mounted = new WeakMap();

// The class is made with (element, signal), and its `update` gets the arguments of each call.
export function componentOf(Class, selector) {
  return (call) => {
    const element = call.parentElement.querySelector(selector);
    if (!element) return; // the page was left while the modules loaded
    if (!mounted.has(element)) {
      const controller = new AbortController();
      mounted.set(element, { controller, instance: new Class(element, controller.signal) });
    }
    const mount = mounted.get(element);
    mount.lastCall = call;
    mount.instance.update(call);
    return () => {
      if (mount.lastCall !== call) return;
      mount.controller.abort();
      mounted.delete(element);
    };
  };
}
