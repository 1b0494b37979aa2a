import express, { type Router } from 'express';
import type { OpenAPIObject } from 'trpc-to-openapi';
import { publicUrl, type Platform } from '../../platform/platform';
import { openApiDocument } from '../openapi';
import { SCRIPT, STYLE } from './assets';
import { referencePage } from './page';

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** The OpenAPI document, and the page that is made of it. Neither needs a key, and each is made when first asked for. */
export function referenceEndpoints(platform: Platform): Router {
  let made: OpenAPIObject | undefined;
  let page: string | undefined;
  const document = (): OpenAPIObject => (made ??= openApiDocument(publicUrl(platform)));
  return express
    .Router()
    .get('/openapi.json', (_request, response) => void response.json(document()))
    .get('/reference', (_request, response) => {
      response.set('content-security-policy', POLICY).send((page ??= referencePage(document())));
    })
    .get('/reference.css', (_request, response) => void response.type('css').send(STYLE))
    .get('/reference.js', (_request, response) => void response.type('js').send(SCRIPT));
}
