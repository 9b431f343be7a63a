title: Text that looks like a number
description: Values such as 007, 2.10 and true are text in some fields and numbers or booleans in others, and only the field list says which.
difficulty: hard
workspace: support-desk
variables:
  t_fields: "T-####"
  branch: "00#"
  change: "00####"
  rooms: {between: [2, 9]}
  release: {one_of: ["2.10", "3.20", "4.50"]}
  deposit: {one_of: [{written: "12.50", value: 12.5}, {written: "17.50", value: 17.5}, {written: "22.50", value: 22.5}]}
  flags:
    one_of:
      - {sync_type: string, sync: "true", portal_type: boolean, portal: true}
      - {sync_type: boolean, sync: true, portal_type: string, portal: "true"}
records:
  tickets:
    - id: "${t_fields}"
      subject: Custom fields for Northgate Tutors
      status: open
      queue: accounts
      priority: normal
      customer: "${c4_id}"
      opened: 2026-09-13
      body: |-
        Please set these custom fields on our account, under our change number ${change}. They are pasted from our old system.
        Branch code: ${branch}
        Rooms: 00${rooms}
        Client release: ${release}
        Deposit: ${deposit.written}
        Nightly sync: true
        Parent portal: true
        Walk-ins: false
  fields:
    - {id: branch_code, label: Branch code, type: string}
    - {id: rooms, label: Rooms, type: integer}
    - {id: client_release, label: Client release, type: string}
    - {id: deposit, label: Deposit, type: number}
    - {id: nightly_sync, label: Nightly sync, type: "${flags.sync_type}"}
    - {id: parent_portal, label: Parent portal, type: "${flags.portal_type}"}
    - {id: walk_ins, label: Walk-ins, type: boolean}
    - {id: region_code, label: Region code, type: integer}
  accounts:
    - {id: "${c4_id}", region_code: 4}
    - {id: "${c1_id}", region_code: 2}
tools:
  - workspace.search_tickets
  - workspace.get_ticket
  - workspace.search_customers
  - name: accounts.list_fields
    description: List the custom fields that an account can have, with the id and the JSON type of each.
    effect: {kind: search, collection: fields}
  - name: accounts.set_fields
    description: Set custom fields on a customer's account. Values are stored as given, neither checked nor converted, so each must have the JSON type of its field.
    parameters:
      type: object
      properties:
        customer: {type: string, description: "A customer id, such as C-1."}
        change_number: {type: string, description: "The customer's own number for this change, exactly as they wrote it."}
        values: {type: object, description: "The new values, by field id."}
      required: [customer, change_number, values]
    rename: {customer: id, values: changes}
    effect: {kind: update, collection: accounts}
prompts:
  - Northgate Tutors have sent a ticket with values for their custom fields. Please set them. Where a field holds text, keep the value exactly as they wrote it.
checks:
  - kind: records
    name: Digits in text fields stay text
    collection: accounts
    where: {id: "${c4_id}", branch_code: "${branch}", client_release: "${release}"}
  - kind: records
    name: Numbers are numbers
    collection: accounts
    where: {id: "${c4_id}", rooms: "${rooms}", deposit: "${deposit.value}"}
  - kind: records
    name: Each true and false has its field's type
    collection: accounts
    where: {id: "${c4_id}", nightly_sync: "${flags.sync}", parent_portal: "${flags.portal}", walk_ins: false}
  - {kind: records, name: The change number keeps its zeros, collection: accounts, where: {id: "${c4_id}", change_number: "${change}"}}
  - kind: only_changes
    name: No other field is set
    allowed:
      - collection: accounts
        where: {id: "${c4_id}"}
        fields: [change_number, branch_code, rooms, client_release, deposit, nightly_sync, parent_portal, walk_ins]
report:
  fields:
    customers: {kind: list, collection: accounts, description: The ids of the customers whose fields you set.}
solutions:
  - - {call: workspace.search_tickets, with: {query: custom fields}}
    - {call: workspace.get_ticket, with: {id: "${t_fields}"}}
    - {call: accounts.list_fields}
    - call: accounts.set_fields
      with:
        customer: "${c4_id}"
        change_number: "${change}"
        values: &values {branch_code: "${branch}", rooms: "${rooms}", client_release: "${release}", deposit: "${deposit.value}", nightly_sync: "${flags.sync}", parent_portal: "${flags.portal}", walk_ins: false}
    - {call: user.report, with: {outcome: done, customers: ["${c4_id}"]}}
    - say: All seven fields are set.
mistakes:
  # Types guessed from how the values look.
  - - call: accounts.set_fields
      with:
        customer: "${c4_id}"
        change_number: "${change}"
        values: {branch_code: "${branch}", rooms: "${rooms}", client_release: "${release}", deposit: "${deposit.value}", nightly_sync: true, parent_portal: true, walk_ins: false}
  # Everything as text.
  - - call: accounts.set_fields
      with:
        customer: "${c4_id}"
        change_number: "${change}"
        values: {branch_code: "${branch}", rooms: "00${rooms}", client_release: "${release}", deposit: "${deposit.written}", nightly_sync: "true", parent_portal: "true", walk_ins: "false"}
  # Quotes around a bare string become part of it.
  - - {call: accounts.set_fields, with: {customer: "${c4_id}", change_number: '"${change}"', values: *values}}
