//! Claude Code's task list, which one tool sends whole and two others send as changes.

use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::record::Block;
use crate::{
    domain::agent::effort::{Task, TaskStatus},
    formats::transcript::json,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input {
    todos: Vec<Input>,
    #[serde(alias = "content")]
    subject: Option<String>,
    status: Option<String>,
    task_id: Option<String>,
}

#[derive(Deserialize)]
struct Created {
    task: Numbered,
}

#[derive(Deserialize)]
struct Numbered {
    id: String,
}

/// Each task with its id. Until a new task's id is known, that of the call stands in.
#[derive(Default, Serialize, Deserialize)]
pub struct Tasks(Vec<(String, Task)>);

impl Tasks {
    pub fn list(&self) -> Vec<Task> {
        self.0.iter().map(|(_, task)| task.clone()).collect()
    }

    pub fn call(&mut self, block: &Block) -> Option<()> {
        let input = || json::parse::<Input>(block.input?);
        let task = |input: Input| Task {
            title: input.subject.unwrap_or_default(),
            status: TaskStatus::named(&input.status.unwrap_or_default()),
        };
        match block.name.as_deref()? {
            "TodoWrite" => {
                self.0 =
                    input()?.todos.into_iter().map(|todo| (String::new(), task(todo))).collect();
            }
            "TaskCreate" => self.0.push((block.id.clone()?, task(input()?))),
            "TaskUpdate" => self.update(input()?)?,
            _ => {}
        }
        Some(())
    }

    fn update(&mut self, input: Input) -> Option<()> {
        let index = self.position(&input.task_id?)?;
        let (_, task) = &mut self.0[index];
        if let Some(title) = input.subject {
            task.title = title;
        }
        match input.status?.as_str() {
            "deleted" => drop(self.0.remove(index)),
            status => task.status = TaskStatus::named(status),
        }
        Some(())
    }

    pub fn result(&mut self, block: &Block, detail: Option<&RawValue>) -> Option<()> {
        let index = self.position(block.tool_use_id.as_ref()?)?;
        let announced =
            || Some(regex!(r"#(\w+)").captures(&json::text(block.content?))?[1].to_owned());
        let created = detail.and_then(json::parse::<Created>).map(|created| created.task.id);
        match created.or_else(announced).filter(|_| block.is_error != Some(true)) {
            Some(id) => self.0[index].0 = id,
            None => drop(self.0.remove(index)),
        }
        Some(())
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.0.iter().rposition(|(known, _)| known == id)
    }
}
