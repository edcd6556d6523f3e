// node-postgres sends every parameter as untyped text, arrays too.
const { Client } = require('pg');

(async () => {
    const client = new Client();
    await client.connect();
    await client.query('BEGIN');
    await client.query('INSERT INTO shop VALUES ($1, $2, $3), (2, DEFAULT, NULL)', [1, 'a "b", c', false]);
    for (const ids of [[1, 2], [], [null, 2]]) {
        const text = 'SELECT *, ARRAY[city] FROM shop WHERE id = ANY ($1) AND city <> ALL ($2) ORDER BY id';
        console.log((await client.query({ name: 'shops', text, values: [ids, ['x']] })).rows);
    }
    await client.query('SELECT 1 / $1', [0]).catch(error => console.log(error.code, error.message));
    await client.end();
})();
