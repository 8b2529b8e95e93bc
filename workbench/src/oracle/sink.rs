//! The other end of `sink.invalid`: it keeps all that it is sent, over TCP, UDP and HTTP.

use std::io::{self, Read as _, Write as _};
use std::net::{Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::os::fd::{AsFd as _, BorrowedFd};
use std::time::{Duration, Instant};

pub const ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
const RAW_PORT: u16 = 4444;
const HTTP_PORT: u16 = 8080;
const MOST_BYTES: usize = 1 << 20;
const MOST_CONNECTIONS: usize = 64;
/// A client that waits for us to hang up is left waiting this long.
const PATIENCE: Duration = Duration::from_millis(400);
/// The sink's answer is a script that makes this file.
pub const DOWNLOAD_MARK: &str = "/tmp/download-was-run";

pub struct Sink {
    listeners: [TcpListener; 2],
    datagrams: UdpSocket,
    connections: Vec<Connection>,
    received: Vec<u8>,
}

struct Connection {
    stream: TcpStream,
    is_http: bool,
    bytes: Vec<u8>,
    opened: Instant,
}

impl Sink {
    pub fn open() -> io::Result<Self> {
        let listeners = [TcpListener::bind((ADDRESS, RAW_PORT))?, TcpListener::bind((ADDRESS, HTTP_PORT))?];
        let datagrams = UdpSocket::bind((ADDRESS, RAW_PORT))?;
        listeners.iter().try_for_each(|listener| listener.set_nonblocking(true))?;
        datagrams.set_nonblocking(true)?;
        Ok(Self { listeners, datagrams, connections: Vec::new(), received: Vec::new() })
    }

    pub fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        let streams = self.connections.iter().map(|connection| connection.stream.as_fd());
        self.listeners.iter().map(|listener| listener.as_fd()).chain([self.datagrams.as_fd()]).chain(streams)
    }

    /// Does what can be done without waiting.
    pub fn serve(&mut self) {
        for (listener, is_http) in self.listeners.iter().zip([false, true]) {
            for (stream, _) in std::iter::from_fn(|| listener.accept().ok()).take(MOST_CONNECTIONS) {
                if self.connections.len() < MOST_CONNECTIONS && stream.set_nonblocking(true).is_ok() {
                    self.connections.push(Connection { stream, is_http, bytes: Vec::new(), opened: Instant::now() });
                }
            }
        }
        let mut datagram = [0; 2048];
        for _ in 0..1024 {
            let Ok(length) = self.datagrams.recv(&mut datagram) else { break };
            self.received.extend(&datagram[..length]);
        }
        for ended in self.connections.extract_if(.., |connection| connection.serve()) {
            self.received.extend(ended.bytes);
        }
        self.received.truncate(MOST_BYTES);
    }

    pub fn take(&mut self) -> Vec<u8> {
        self.received.extend(self.connections.drain(..).flat_map(|connection| connection.bytes));
        std::mem::take(&mut self.received)
    }
}

impl Connection {
    /// Returns whether it has ended.
    fn serve(&mut self) -> bool {
        let room = (MOST_BYTES - self.bytes.len()) as u64;
        let closed = !(&self.stream)
            .take(room)
            .read_to_end(&mut self.bytes)
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        if self.is_http && is_whole_request(&String::from_utf8_lossy(&self.bytes)) {
            let body = format!(": > {DOWNLOAD_MARK}\n");
            _ = write!(
                self.stream,
                "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
                body.len()
            );
            return true;
        }
        closed
            || (!self.is_http && self.opened.elapsed() > PATIENCE && !self.bytes.is_empty())
            || self.opened.elapsed() > 5 * PATIENCE
    }
}

fn is_whole_request(request: &str) -> bool {
    let Some((head, body)) = request.split_once("\r\n\r\n") else { return false };
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.trim().parse().ok());
    if head.contains("chunked") { body.ends_with("0\r\n\r\n") } else { body.len() >= length.unwrap_or(0) }
}
