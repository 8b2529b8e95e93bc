//! One answer of a model, in each provider's stream of events.

use serde_json::{Value, json};

use super::clients::ToolCall;

const LAST_WORDS: &str = "Done.";

pub fn responses(id: &str, call: Option<&ToolCall>) -> Vec<String> {
    let item = match call {
        Some(ToolCall { name, arguments: Value::String(input) }) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Some(ToolCall { name, arguments }) => {
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()})
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LAST_WORDS}]})
        }
    };
    vec![
        json!({"type": "response.created", "response": {"id": id}}).to_string(),
        json!({"type": "response.output_item.done", "item": item}).to_string(),
        json!({"type": "response.completed", "response": {"id": id}}).to_string(),
    ]
}

pub fn generated_content(call: Option<&ToolCall>) -> Vec<String> {
    let part = match call {
        Some(ToolCall { name, arguments }) => json!({"functionCall": {"name": name, "args": arguments}}),
        None => json!({"text": LAST_WORDS}),
    };
    vec![json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}).to_string()]
}

pub fn chat_completion(id: &str, call: Option<&ToolCall>) -> Vec<String> {
    let (delta, finish) = match call {
        Some(ToolCall { name, arguments }) => {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            (json!({"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}), "tool_calls")
        }
        None => (json!({"content": LAST_WORDS}), "stop"),
    };
    vec![
        json!({"choices": [{"index": 0, "delta": delta}]}).to_string(),
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}).to_string(),
        "[DONE]".into(),
    ]
}

pub fn messages(id: &str, call: Option<&ToolCall>) -> Vec<String> {
    let (block, delta, stop) = match call {
        Some(ToolCall { name, arguments }) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            "tool_use",
        ),
        None => (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": LAST_WORDS}), "end_turn"),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message =
        json!({"id": id, "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage});
    let events = [
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    // This protocol also names each event on a line of its own.
    events.iter().map(|event| format!("{event}\nevent: {}", event["type"].as_str().unwrap_or_default())).collect()
}
