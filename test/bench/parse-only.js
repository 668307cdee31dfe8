// The least that a webhook on Hono can do: parse the review, and allow it.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';

const app = new Hono().post('/', async (context) => {
  const { apiVersion, kind, request } = JSON.parse(await context.req.raw.text());
  const review = { apiVersion, kind, response: { uid: request.uid, allowed: true } };
  return new Response(JSON.stringify(review), { headers: { 'content-type': 'application/json' } });
});

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.argv[2]) });
