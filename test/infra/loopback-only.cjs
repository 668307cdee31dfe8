// Preloaded into deployment tools: a connection to, or a listener on, anything but 127.0.0.1 ends the process.
const { Server, Socket } = require('node:net');

function requireLoopback(what, host) {
  if (host === '127.0.0.1') return;
  process.stderr.write(`refused to ${what} ${host}\n`);
  process.exit(70);
}

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [options, host] = args.flat();
  requireLoopback('connect to', options?.host ?? host);
  return connect.apply(this, args);
};

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  requireLoopback('listen on', args[0]?.host ?? args[1]);
  return listen.apply(this, args);
};
