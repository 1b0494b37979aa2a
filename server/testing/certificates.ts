import { X509Certificate, generateKeyPairSync, sign } from 'node:crypto';

// Node reads certificates but cannot make one, and a private key does not belong in a repository.

const hex = (text) => Buffer.from(text, 'hex');
function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}
const sequence = (...parts) => der(0x30, ...parts);
const nameOf = (name) => sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, name))));
const ECDSA_SHA256 = sequence(hex('06082a8648ce3d040302'));
const IS_AUTHORITY = sequence(hex('0603551d13'), der(0x04, sequence(hex('0101ff'))));
const alternativeNames = (...names) => sequence(hex('0603551d11'), der(0x04, sequence(...names)));

function certify(name, extension, issuer = undefined) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const body = sequence(
    der(0xa0, hex('020102')),
    hex('020101'),
    ECDSA_SHA256,
    nameOf(issuer?.name ?? name),
    sequence(der(0x17, '200101000000Z'), der(0x17, '491231000000Z')),
    nameOf(name),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(extension)),
  );
  const signature = der(0x03, hex('00'), sign('sha256', body, issuer?.key ?? key));
  return { name, key, cert: new X509Certificate(sequence(body, ECDSA_SHA256, signature)).toString() };
}

/** A new private authority, and what it issued for the name `localhost` and for the address 127.0.0.1. */
export function privateAuthority() {
  const authority = certify('Test authority', IS_AUTHORITY);
  return {
    pem: authority.cert,
    forName: certify('By name', alternativeNames(der(0x82, 'localhost')), authority),
    forAddress: certify('By address', alternativeNames(der(0x87, hex('7f000001'))), authority),
  };
}
