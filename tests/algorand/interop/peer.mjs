// The other side of test_ts_algochat.py. Reads [action, arguments] as JSON on stdin, and prints the result as JSON.
import { readFileSync } from "node:fs";
import * as chat from "@corvidlabs/ts-algochat";
import algosdk from "algosdk";

const bytes = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
const hex = (data) => Buffer.from(data).toString("hex");
// The client takes the port out of a URL unless it is also given on its own.
const service = ({ algod, indexer }) =>
  new chat.AlgorandService({
    algodServer: algod,
    algodPort: new URL(algod).port,
    algodToken: "",
    indexerServer: indexer,
    indexerPort: new URL(indexer).port,
    indexerToken: "",
  });

const actions = {
  seal({ seed, to, psk, cases }) {
    const { publicKey } = chat.deriveEncryptionKeys(bytes(seed));
    return cases.map(([text, counter]) => {
      if (counter === null) return hex(chat.encodeEnvelope(chat.encryptMessage(text, publicKey, bytes(to))));
      const key = chat.derivePSKAtCounter(bytes(psk), counter);
      return hex(chat.encodePSKEnvelope(chat.encryptPSKMessage(text, publicKey, bytes(to), key, counter)));
    });
  },

  open({ seed, psk, envelopes }) {
    const { privateKey, publicKey } = chat.deriveEncryptionKeys(bytes(seed));
    return envelopes.map(bytes).map((data) => {
      if (!chat.isPSKMessage(data)) return chat.decryptMessage(chat.decodeEnvelope(data), privateKey, publicKey).text;
      const envelope = chat.decodePSKEnvelope(data);
      const key = chat.derivePSKAtCounter(bytes(psk), envelope.ratchetCounter);
      return chat.decryptPSKMessage(envelope, privateKey, publicKey, key).text;
    });
  },

  async send({ node, mnemonic, to, text }) {
    const key = await service(node).discoverPublicKey(to);
    return (await service(node).sendMessage(chat.createChatAccountFromMnemonic(mnemonic), to, key, text)).txid;
  },

  async fetch({ node, mnemonic, from }) {
    const messages = await service(node).fetchMessages(chat.createChatAccountFromMnemonic(mnemonic), from);
    return messages.map((message) => [message.content, message.replyContext?.messageId]);
  },

  // The JavaScript SDK's models are generated from the algod and indexer specifications.
  // A field that they do not know is lost on the way through, as is one whose value is zero.
  throughModels({ replies }) {
    return replies.map(([models, name, reply]) =>
      JSON.parse(algosdk.encodeJSON(algosdk.decodeJSON(JSON.stringify(reply), algosdk[models][name]))),
    );
  },
};

const [action, given] = JSON.parse(readFileSync(0, "utf8"));
Promise.resolve(actions[action](given)).then((result) => console.log(JSON.stringify(result)));
