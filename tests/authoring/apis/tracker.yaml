openapi: 3.0.3
info: {title: Tracker, version: "1"}
paths:
  /repos/{owner}/{repo}/issues:
    parameters:
      - $ref: "#/components/parameters/owner"
      - {name: repo, in: path, required: true, schema: {type: string}}
    get:
      operationId: issues/list
      tags: [issues]
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [open, closed, all]}}
        - {name: per_page, in: query, schema: {type: integer}}
        - {name: X-Key, in: header, required: true, schema: {type: string}}
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Issue"}}
    post:
      operationId: issues/create
      tags: [issues]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Issue"}
  /repos/{owner}/{repo}/issues/{issue_number}:
    parameters:
      - $ref: "#/components/parameters/owner"
      - {name: repo, in: path, required: true, schema: {type: string}}
      - {name: issue_number, in: path, required: true, schema: {type: integer}}
    get:
      operationId: issues/get
      tags: [issues]
      responses:
        200:
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Issue"}
    patch:
      operationId: issues/update
      tags: [issues]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                state: {type: string, enum: [open, closed]}
                milestone: {$ref: "other.yaml#/Milestone"}
    delete:
      tags: [issues]
  /status:
    get:
      summary: Say whether the service is up.
      responses:
        200:
          content:
            application/json:
              example: {up: true}
  /cache/flush:
    post: {operationId: flush, summary: Empty the cache.}
components:
  parameters:
    owner: {name: owner, in: path, required: true, schema: {type: string}, example: acme}
  schemas:
    Stored:
      properties:
        id: {type: integer, readOnly: true}
        number: {type: integer, readOnly: true}
      required: [id]
    Issue:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - required: [title]
          properties:
            title: {type: string, example: Found a bug}
            body: {type: string, nullable: true}
            state: {type: string, enum: [open, closed]}
            code: {type: string, pattern: "^[A-Z]{3}-\\d{4}$"}
            reporter_email: {type: string, format: email}
            parent: {$ref: "#/components/schemas/Issue"}
