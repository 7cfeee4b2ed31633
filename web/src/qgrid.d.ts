// The window's module, which wasm-bindgen writes. Loading it starts the game.
export default function load(options: { module_or_path: Response }): Promise<unknown>;
