//! Each file turns its grammar's nodes into the common model.

mod go;
mod java;
mod javascript;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use tree_sitter::Node;

use super::{Language, reader::Reader};

pub fn visit<'a>(language: Language, reader: &mut Reader<'a>, node: Node<'a>) {
    match language {
        Language::Rust => rust::visit(reader, node),
        Language::Python => python::visit(reader, node),
        Language::JavaScript | Language::TypeScript => javascript::visit(reader, node),
        Language::Go => go::visit(reader, node),
        Language::Java => java::visit(reader, node),
    }
}
