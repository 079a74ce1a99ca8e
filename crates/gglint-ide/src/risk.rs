//! Words for the model's verdict on a mapping's key.

use gglint_model::KeyRisk;

pub fn label(risk: KeyRisk) -> &'static str {
    match risk {
        KeyRisk::WrongRow => "no key, LOB not compared",
        KeyRisk::NoKey => "no key",
        KeyRisk::Unknown => "key unknown",
        KeyRisk::None => "",
    }
}
