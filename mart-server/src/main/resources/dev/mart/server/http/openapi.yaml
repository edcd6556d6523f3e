openapi: 3.1.0
info:
  title: Mart admin API
  version: "1"
  description: Served by the leading naming node. A standby answers 503.
security:
  - basic: []
  - token: []
paths:
  /health:
    get:
      summary: Whether SQL can be served
      security: []
      responses:
        "200": { description: This node leads and every fragment has a live owner }
        "503": { description: "The status is `standby` or `degraded`" }
  /metrics:
    get:
      summary: Metrics for Prometheus
      responses:
        "200": { description: Prometheus's text format }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": { description: OpenAPI in YAML }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/session:
    post:
      summary: Trade a password for a token
      description: The token lasts 12 hours, or until the password changes or another node leads.
      responses:
        "200":
          description: The token
          content: { application/json: { schema: { $ref: "#/components/schemas/Session" } } }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: End the token that this request carries
      responses:
        "200":
          description: An empty object
          content: { application/json: { schema: { type: object } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/relations:
    get:
      summary: Describe the tables and views
      responses:
        "200":
          description: Those on which the user has any privilege, in the order of their names
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Relation" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/nodes:
    get:
      summary: List the workers, and those that wait to be added
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/NodeState" } }
      responses:
        "200":
          description: The workers
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Node" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Add a worker
      description: Its data moves to it after the answer. Adding a member does nothing, except to call off its draining.
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [address], properties: { address: { type: string, description: "host:port" } } }
      responses:
        "200": { $ref: "#/components/responses/Node" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/nodes/{node}:
    parameters:
      - { name: node, in: path, required: true, description: "An id or host:port", schema: { type: string } }
    get:
      summary: Show a worker
      responses:
        "200": { $ref: "#/components/responses/Node" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Drain a worker, then remove it
      description: It has been removed once its state is `waiting` or, if it is down, once it is no longer found.
      responses:
        "202": { $ref: "#/components/responses/Node" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables:
    get:
      summary: List the tables
      responses:
        "200":
          description: The tables, in the order of their names
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Table" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/load:
    parameters:
      - { $ref: "#/components/parameters/Table" }
      - { $ref: "#/components/parameters/LoadOptions" }
    post:
      summary: Load a file, all or nothing, and create the table if it is missing
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "200":
          description: What was committed
          content: { application/json: { schema: { $ref: "#/components/schemas/Loaded" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/tables/{table}/preview:
    parameters:
      - { $ref: "#/components/parameters/Table" }
      - { $ref: "#/components/parameters/LoadOptions" }
    post:
      summary: Read a whole file as a load would, and change nothing
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "200":
          description: The types and first rows
          content: { application/json: { schema: { $ref: "#/components/schemas/Preview" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/queries:
    get:
      summary: List the running statements and the last 1,000, newest first
      parameters:
        - { name: state, in: query, schema: { $ref: "#/components/schemas/QueryState" } }
      responses:
        "200":
          description: The statements
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Query" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/queries/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      summary: Show a statement
      responses:
        "200": { $ref: "#/components/responses/Query" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Cancel a statement, if it is still running
      responses:
        "202": { $ref: "#/components/responses/Query" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/settings:
    get:
      summary: List the settings that the cluster can give a value
      responses:
        "200":
          description: The settings
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Setting" } } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/settings/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      summary: Show a setting
      responses:
        "200": { $ref: "#/components/responses/Setting" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      summary: Do as ALTER SYSTEM SET does
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [value], properties: { value: { type: [string, number, boolean] } } }
      responses:
        "200": { $ref: "#/components/responses/Setting" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Do as ALTER SYSTEM RESET does
      responses:
        "200": { $ref: "#/components/responses/Setting" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/sql:
    post:
      summary: Run statements in a session of their own
      parameters:
        - name: limit
          in: query
          description: Cuts each result short at this many rows, or where the answer would outgrow its memory
          schema: { type: integer, minimum: 0 }
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [sql], properties: { sql: { type: string } } }
      responses:
        "200":
          description: What each statement gave
          content: { application/json: { schema: { $ref: "#/components/schemas/Answer" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/imports:
    get:
      summary: List the imports
      responses:
        "200":
          description: The imports, by name
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Import" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Do as CREATE IMPORT does
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, into, options]
              properties:
                name: { type: string }
                into: { type: string, description: "A table's name as in SQL. The default schema is `public`." }
                options: { $ref: "#/components/schemas/ImportOptions" }
      responses:
        "201": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/imports/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      summary: Show an import
      responses:
        "200": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      summary: Change its options, or pause or resume its schedule
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: { paused: { type: boolean }, options: { $ref: "#/components/schemas/ImportOptions" } }
      responses:
        "200": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      summary: Drop it, and leave its rows
      responses:
        "200": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/imports/{name}/runs:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      summary: List its last 50 runs
      responses:
        "200":
          description: The runs, newest first
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/ImportRun" } } } }
        default: { $ref: "#/components/responses/Problem" }
    post:
      summary: Run it now, or after the run in progress
      responses:
        "202":
          description: The queued run
          content: { application/json: { schema: { $ref: "#/components/schemas/ImportRun" } } }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/imports/{name}/cancel:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    post:
      summary: Stop its runs
      responses:
        "202": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/imports/{name}/restart:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    post:
      summary: Forget its watermark, so that the next run reads the whole source
      responses:
        "200": { $ref: "#/components/responses/Import" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/backup:
    post:
      summary: Back up into a folder, copying only what it lacks
      requestBody: { $ref: "#/components/requestBodies/Folder" }
      responses:
        "200": { $ref: "#/components/responses/Backup" }
        default: { $ref: "#/components/responses/Problem" }
  /api/v1/restore:
    post:
      summary: Restore a backup into a cluster that has no tables
      requestBody: { $ref: "#/components/requestBodies/Folder" }
      responses:
        "200": { $ref: "#/components/responses/Backup" }
        default: { $ref: "#/components/responses/Problem" }
components:
  securitySchemes:
    basic: { type: http, scheme: basic }
    token: { type: http, scheme: bearer, description: From POST /api/v1/session }
  parameters:
    Table:
      name: table
      in: path
      required: true
      description: With or without its schema. What is not in double quotes is put in lower case.
      schema: { type: string }
    LoadOptions:
      name: options
      in: query
      description: The flags of mart load, each as a parameter of its own
      style: form
      explode: true
      schema:
        type: object
        additionalProperties: false
        properties:
          filename: { type: string, description: What messages call the file }
          dimension: { type: boolean }
          fragment-by: { type: string, description: Columns parted by commas }
          type: { type: string, description: "Like zip=text;amount=numeric(12,2)" }
          rejects: { type: boolean, description: Leave out and list up to 1000 bad rows }
          ignore-extra: { type: boolean }
          label: { type: string }
          no-label: { type: boolean }
          format: { enum: [csv, jsonl, parquet, xlsx] }
          encoding: { type: string }
          delimiter: { type: string }
          decimal: { enum: [point, comma] }
          date-order: { enum: [dmy, mdy] }
          "null": { type: string }
          header-line: { type: integer, minimum: 0 }
          footer: { type: integer, minimum: 0, maximum: 100 }
          sheet: { type: string }
  requestBodies:
    File:
      required: true
      description: The file itself, not a form
      content: { application/octet-stream: {} }
    Folder:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [folder]
            properties: { folder: { type: string, description: An absolute path on the naming node's host } }
  responses:
    Node:
      description: The worker
      content: { application/json: { schema: { $ref: "#/components/schemas/Node" } } }
    Query:
      description: The statement
      content: { application/json: { schema: { $ref: "#/components/schemas/Query" } } }
    Setting:
      description: The setting
      content: { application/json: { schema: { $ref: "#/components/schemas/Setting" } } }
    Import:
      description: The import
      content: { application/json: { schema: { $ref: "#/components/schemas/Import" } } }
    Backup:
      description: What the backup holds, and how much was copied
      content: { application/json: { schema: { $ref: "#/components/schemas/Backup" } } }
    Problem:
      description: A refusal or failure (RFC 9457)
      content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } }
  schemas:
    Loaded:
      type: object
      properties:
        table: { type: string }
        ddl: { type: string, description: Absent if the table was there }
        rows: { type: integer }
        skipped: { type: boolean, description: Whether its label was loaded before }
        notices: { type: array, items: { type: string } }
        rejects: { type: array, items: { $ref: "#/components/schemas/Reject" } }
    Preview:
      type: object
      properties:
        format: { enum: [csv, jsonl, parquet, xlsx] }
        ddl: { type: string, description: Absent if the table is there }
        columns:
          type: array
          items:
            type: object
            properties: { name: { type: string }, header: { type: string }, type: { type: string } }
        rowCount: { type: integer }
        rows: { type: array, description: The first 20, items: { type: array, items: { type: [string, "null"] } } }
        notices: { type: array, items: { type: string } }
        rejects: { type: array, items: { $ref: "#/components/schemas/Reject" } }
    Reject:
      type: object
      properties:
        line: { type: integer }
        reason: { type: string }
        values: { type: array, items: { type: string } }
    Session:
      type: object
      properties:
        user: { type: string }
        token: { type: string }
        expires: { type: string, format: date-time }
    Relation:
      type: object
      properties:
        schema: { type: string }
        name: { type: string }
        kind: { enum: [fact, dimension, view] }
        columns:
          type: array
          items: { type: object, properties: { name: { type: string }, type: { type: string }, notNull: { type: boolean } } }
        rows: { type: integer, description: Of a table }
        primaryKey: { type: array, items: { type: string } }
        foreignKeys:
          type: array
          description: The columns of each, and the table whose primary key they refer to
          items:
            type: object
            properties: { columns: { type: array, items: { type: string } }, schema: { type: string }, name: { type: string } }
        fragmentBy: { type: array, items: { type: string } }
        sortBy: { type: array, items: { type: string } }
        sql: { type: string, description: A view's query }
    NodeState: { enum: [waiting, joining, active, draining] }
    Node:
      type: object
      properties:
        id: { type: string, format: uuid }
        address: { type: string }
        state: { $ref: "#/components/schemas/NodeState" }
        live: { type: boolean, description: Whether it answers the leader }
        fragments: { type: integer, description: How many it owns }
        targetFragments: { type: integer, description: How many it will own once the cluster is balanced }
        problem: { type: string, description: "Why it is not live although it runs, or cannot take its copies" }
        status:
          type: object
          description: Present if it is live. Counters are since it started.
          properties:
            id: { type: string, format: uuid }
            run: { type: string, format: uuid, description: New each time that the worker starts }
            cluster: { type: string, format: uuid }
            storedBytes: { type: integer }
            freeDiskBytes: { type: integer }
            queryMemoryBytes: { type: integer }
            runningQueries: { type: integer }
            queriesRun: { type: integer }
            sentBytes: { type: integer }
            sentRows: { type: integer }
            dimensionPulls: { type: integer }
            fetchedSegments: { type: integer }
            servedSegmentBytes: { type: integer }
            repairedSegments: { type: integer }
    Table:
      type: object
      properties:
        schema: { type: string }
        name: { type: string }
        dimension: { type: boolean }
        rows: { type: integer }
        bytes: { type: integer, description: The size of one copy }
        parts: { type: integer }
        fragmentBytes: { type: array, items: { type: integer } }
        skew: { type: number, description: The largest fragment's size over the mean }
        version: { type: string, description: Changes with each write and each compaction }
        holders: { type: array, items: { type: string }, description: The nodes that have all of a dimension's version }
    QueryState: { enum: [running, finished, failed] }
    Query:
      type: object
      properties:
        id: { type: integer }
        state: { $ref: "#/components/schemas/QueryState" }
        session: { type: integer }
        user: { type: string }
        application: { type: string }
        sql: { type: string, description: "The script that held the statement, cut at 4,096 characters" }
        start: { type: string, format: date-time }
        milliseconds: { type: number }
        tag: { type: string, examples: [INSERT 0 3] }
        sqlState: { type: string }
        error: { type: string }
    Setting:
      type: object
      properties:
        name: { type: string }
        value: { type: string }
        source: { enum: [cluster, default] }
        description: { type: string }
    Answer:
      type: object
      properties:
        results:
          type: array
          items:
            type: object
            properties:
              tag: { type: string }
              columns: { type: array, items: { type: object, properties: { name: { type: string }, type: { type: string } } } }
              rows: { type: array, items: { type: array, items: { type: [string, "null"] } } }
              truncated: { type: boolean, description: Present if `limit` left rows out }
        notices:
          type: array
          items:
            type: object
            properties: { severity: { enum: [notice, warning] }, sqlState: { type: string }, message: { type: string } }
    ImportOptions:
      type: object
      description: Those of CREATE IMPORT. In a PATCH, null takes an option back to its default.
      additionalProperties: { type: [string, number, boolean, "null"], description: For reading files }
      properties:
        url: { type: [string, "null"], examples: ["jdbc:postgresql://erp:5432/erp"] }
        user: { type: [string, "null"] }
        password: { type: [string, "null"], writeOnly: true }
        table: { type: [string, "null"] }
        query: { type: [string, "null"] }
        files: { type: [string, "null"], description: A glob inside the import folder }
        mode: { enum: [append, upsert, replace, null] }
        key: { type: [string, "null"], description: Columns separated by commas }
        watermark: { type: [string, "null"] }
        late: { type: [string, number, "null"], examples: [10 minutes] }
        schedule: { type: [string, "null"], examples: ["30 2 * * *"] }
        time_zone: { type: [string, "null"] }
        search_path: { type: [string, "null"] }
    Import:
      type: object
      properties:
        name: { type: string }
        into: { type: string }
        owner: { type: string }
        paused: { type: boolean }
        options: { $ref: "#/components/schemas/ImportOptions" }
        hasPassword: { type: boolean }
        watermark: { type: string, description: The highest value imported }
        nextRun: { type: string, format: date-time }
        lastRun: { $ref: "#/components/schemas/ImportRun" }
    ImportRun:
      type: object
      properties:
        id: { type: integer }
        cause: { enum: [manual, schedule, retry] }
        state: { enum: [queued, running, cancelling, succeeded, failed, cancelled, interrupted] }
        queued: { type: string, format: date-time }
        started: { type: string, format: date-time }
        ended: { type: string, format: date-time }
        rows: { type: integer, description: Added or changed }
        watermark: { type: string }
        sqlState: { type: string }
        error: { type: string }
        explanation: { type: string }
        hint: { type: string }
    Backup:
      type: object
      properties:
        catalogVersion: { type: integer }
        tables: { type: integer }
        rows: { type: integer }
        copiedSegments: { type: integer }
        copiedBytes: { type: integer }
    Problem:
      type: object
      required: [status, title, detail]
      properties:
        status: { type: integer }
        title: { type: string }
        detail: { type: string }
        sqlState: { type: string }
        explanation: { type: string }
        hint: { type: string }
        position: { type: integer, description: "In the SQL, counted in characters from 1" }
