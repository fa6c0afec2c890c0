//! Pages for exploring a program. Each is one HTML file that works offline; its sources are in `page/`.

mod atlas;
mod drawing;
mod html;
mod lesson;
mod routes;

pub use atlas::Atlas;
pub use lesson::Lesson;
