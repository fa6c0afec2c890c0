//! Reads the binary's JSON.

use serde_json::Value;

/// One document of the current version.
pub fn document(text: &str) -> Value {
    let document: Value = serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"));
    assert_eq!(document["version"], 1);
    document
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("{array} is no array"))
}

/// For each element of an array, these of its fields, joined by spaces.
pub fn fields(array: &Value, names: &[&str]) -> Vec<String> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    items(array).iter().map(|item| names.iter().map(|name| plain(&item[name])).collect::<Vec<_>>().join(" ")).collect()
}
