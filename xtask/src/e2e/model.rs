//! A model server on loopback that follows a script.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::clients::{Client, ToolCall};

pub struct Model {
    pub url: String,
    conversation: Arc<Mutex<Conversation>>,
}

#[derive(Clone, Default)]
pub struct Conversation {
    /// How many requests have offered tools. Each but the first reports on a call.
    pub turns: usize,
    /// The last of them, which holds every result.
    pub transcript: String,
}

impl Model {
    /// Answers each request that offers tools with the next call, and all others with plain text.
    pub fn start(client: Client, script: Vec<ToolCall>) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let model = Self { url: format!("http://{}", listener.local_addr()?), conversation: Arc::default() };
        let (conversation, script) = (Arc::clone(&model.conversation), Arc::new(script));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (conversation, script) = (Arc::clone(&conversation), Arc::clone(&script));
                std::thread::spawn(move || serve(stream, client, &script, &conversation));
            }
        });
        Ok(model)
    }

    pub fn conversation(&self) -> Conversation {
        self.conversation.lock().expect("no holder of the lock panics").clone()
    }
}

fn serve(
    mut stream: TcpStream,
    client: Client,
    script: &[ToolCall],
    conversation: &Mutex<Conversation>,
) -> io::Result<()> {
    let request: Value = serde_json::from_slice(&read_body(&stream)?).unwrap_or_default();
    let mut conversation = conversation.lock().expect("no holder of the lock panics");
    let turn = conversation.turns;
    let offers_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    if offers_tools {
        *conversation = Conversation { turns: turn + 1, transcript: request.to_string() };
    }
    let events = client.events(&format!("call_{turn}"), script.get(turn).filter(|_| offers_tools));
    let body: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close";
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn read_body(stream: &TcpStream) -> io::Result<Vec<u8>> {
    let (mut reader, mut length) = (BufReader::new(stream), 0);
    for line in reader.by_ref().lines() {
        match line?.to_lowercase().as_str() {
            "" => break,
            header => {
                let given = header.strip_prefix("content-length:").and_then(|value| value.trim().parse().ok());
                length = given.unwrap_or(length);
            }
        }
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body).map(|()| body)
}
