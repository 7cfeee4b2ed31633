//! The functions of the page, which `web/src/host.ts` exports. One that fails throws its cause as a string.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = onWake)]
    pub fn on_wake(callback: JsValue);
    pub fn started();
    pub fn fail(reason: &str);
    pub fn query() -> Vec<String>;
    #[wasm_bindgen(js_name = showAddress)]
    pub fn show_address(ending: &str) -> String;
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    pub fn announce(text: &str);

    #[wasm_bindgen(js_name = setTyping)]
    pub fn set_typing(is_typing: bool);
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str) -> bool;
    #[wasm_bindgen(js_name = pastedText)]
    pub fn pasted_text() -> Option<String>;

    #[wasm_bindgen(js_name = nextArrival)]
    pub fn next_arrival() -> Option<String>;
    #[wasm_bindgen(js_name = readFile, catch)]
    pub fn read_file(name: &str) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();
    pub fn download(name: &str, bytes: &[u8]);

    pub fn read(key: &str) -> Option<String>;
    #[wasm_bindgen(catch)]
    pub fn write(key: &str, text: Option<&str>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = ownCopy)]
    pub fn own_copy() -> String;
    #[wasm_bindgen(js_name = leftCopies)]
    pub fn left_copies() -> Vec<String>;
    pub fn soon(callback: &JsValue);

    pub fn cores() -> usize;
    #[wasm_bindgen(js_name = startJob)]
    pub fn start_job(kind: &str, job: &[u8]) -> u32;
    #[wasm_bindgen(js_name = jobAnswer, catch)]
    pub fn job_answer(id: u32) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(js_name = jobProgress)]
    pub fn job_progress(id: u32) -> f64;
    #[wasm_bindgen(js_name = cancelJob)]
    pub fn cancel_job(id: u32);
}

pub fn cause(thrown: JsValue) -> String {
    thrown.as_string().unwrap_or_else(|| format!("{thrown:?}"))
}
