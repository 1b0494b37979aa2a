import express, { type Router } from 'express';
import type { Caller } from '../../access/caller';
import type { Platform } from '../../platform/platform';
import { authenticateDelegable } from '../authenticate';
import { withinRate } from '../rate';
import { whileUnchanged } from '../recheck';
import { PEER_PATH, hybridCard, ownCard } from './card';

const CARD_PATH = '/.well-known/agent-card.json';

/** Signalbox's card and its A2A endpoint. */
export function peerEndpoints(platform: Platform, maxBodyBytes: number): Router {
  return express
    .Router()
    .get(CARD_PATH, (request, response) => {
      // A2A takes a client that names no version to speak 0.3.
      const card = request.get('a2a-version') === '1.0' ? ownCard : hybridCard;
      response.vary('A2A-Version').json(card(platform));
    })
    .get(`${PEER_PATH}/1.0${CARD_PATH}`, (_request, response) => void response.json(ownCard(platform)))
    .post(PEER_PATH, express.text({ type: () => true, limit: maxBodyBytes }), async (request, response) => {
      const identify = (): Promise<Caller> => authenticateDelegable(platform, request);
      const caller = withinRate(await identify());
      if (!caller.parentRunId) whileUnchanged(caller, response, identify);
      const hangUp = new AbortController();
      response.once('close', () => hangUp.abort());
      // Loaded by the first call, so that an installation with no A2A callers does not pay for the SDK.
      const [{ answerRpc }, { peerHandler }] = await Promise.all([import('./rpc'), import('./handler')]);
      await answerRpc(peerHandler(caller, identify, hangUp.signal), request, response);
    });
}
