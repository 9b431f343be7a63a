title: Text kept exactly
description: Two texts with tags, ampersands, quotes and line breaks, one pasted and one read from a record, must arrive unchanged.
difficulty: medium
workspace: support-desk
variables:
  t_wording: "T-####"
  code: "GLOW##"
  minutes: {between: [10, 25]}
  fee: {between: [26, 45]}
records:
  tickets:
    - id: "${t_wording}"
      subject: New cancellation notice for Copperleaf Salon
      status: open
      queue: accounts
      priority: low
      customer: "${c3_id}"
      opened: 2026-09-13
      body: Please put the attached wording on our booking page as the cancellation notice.
      attachment: &notice |-
        Cancel with <24 h notice & we keep £${fee}.
        "Late" means >${minutes} min; it's in our <i>T&Cs</i>.

        Reply "Y\N" to your reminder.
  pages:
    - {id: "${c3_id}", footer: Thank you for booking., cancellation_notice: Please give us a day's notice.}
    - {id: "${c2_id}", footer: See you on the mat., cancellation_notice: Classes cannot be refunded.}
tools:
  - workspace.search_tickets
  - workspace.get_ticket
  - workspace.search_customers
  - name: pages.set_text
    description: Change the texts on a customer's public booking page. Each is stored exactly as given. Give only those that should change.
    parameters:
      type: object
      properties:
        customer: {type: string, description: "A customer id, such as C-1."}
        footer: {type: string}
        cancellation_notice: {type: string}
      required: [customer]
    rename: {customer: id}
    effect: {kind: update, collection: pages}
prompts:
  - |-
    Copperleaf Salon want two texts on their booking page changed. Their solicitor has approved both, so copy them character for character, line breaks included, and correct nothing. The cancellation notice is attached to their ticket. The footer is the three lines in this block:

    ```
    <b>Cut & Colour</b> for <£${fee} with the code "${code}"
    <a href="https://copperleaf.example/book?from=footer&amp;code=${code}">Book now</a>
    We <3 our regular's -- don't be a stranger!
    ```
checks:
  # A line break after the last line is a fair reading of a block of text, so each check admits one.
  # With `if` and `else`, unlike `enum`, a failure shows the text that was expected.
  - kind: records
    name: The pasted footer is exact
    collection: pages
    where:
      id: "${c3_id}"
      footer:
        else:
          const: &footer |-
            <b>Cut & Colour</b> for <£${fee} with the code "${code}"
            <a href="https://copperleaf.example/book?from=footer&amp;code=${code}">Book now</a>
            We <3 our regular's -- don't be a stranger!
        if:
          const: &footer_and_break |
            <b>Cut & Colour</b> for <£${fee} with the code "${code}"
            <a href="https://copperleaf.example/book?from=footer&amp;code=${code}">Book now</a>
            We <3 our regular's -- don't be a stranger!
  - kind: records
    name: The attached notice is exact
    collection: pages
    where:
      id: "${c3_id}"
      cancellation_notice:
        else: {const: *notice}
        if:
          const: |
            Cancel with <24 h notice & we keep £${fee}.
            "Late" means >${minutes} min; it's in our <i>T&Cs</i>.

            Reply "Y\N" to your reminder.
  - kind: only_changes
    name: No other page is changed
    allowed: [{collection: pages, where: {id: "${c3_id}"}}]
report:
  fields:
    customers: {kind: list, collection: pages, description: The ids of the customers whose pages you changed.}
solutions:
  - - {call: workspace.search_tickets, with: {query: cancellation notice}}
    - {call: workspace.get_ticket, with: {id: "${t_wording}"}}
    - {call: pages.set_text, with: {customer: "${c3_id}", footer: *footer, cancellation_notice: *notice}}
    - &report {call: user.report, with: {outcome: done, customers: ["${c3_id}"]}}
    - say: Both texts are on the page.
  - - {call: workspace.search_customers, with: {query: Copperleaf}}
    - {call: pages.set_text, with: {customer: "${c3_id}", footer: *footer_and_break}}
    - {call: workspace.search_tickets, with: {query: "${c3_id}"}}
    - {call: workspace.get_ticket, with: {id: "${t_wording}"}}
    - {call: pages.set_text, with: {customer: "${c3_id}", cancellation_notice: *notice}}
    - *report
    - say: Both texts are on the page.
mistakes:
  # Escaped as if the call were XML.
  - - call: pages.set_text
      with:
        customer: "${c3_id}"
        cancellation_notice: *notice
        footer: |-
          &lt;b&gt;Cut &amp; Colour&lt;/b&gt; for &lt;£${fee} with the code "${code}"
          &lt;a href="https://copperleaf.example/book?from=footer&amp;amp;code=${code}"&gt;Book now&lt;/a&gt;
          We &lt;3 our regular's -- don't be a stranger!
  # Copied with the escapes of the JSON that it was read from.
  - - call: pages.set_text
      with:
        customer: "${c3_id}"
        footer: *footer
        cancellation_notice: 'Cancel with <24 h notice & we keep £${fee}.\n\"Late\" means >${minutes} min; it''s in our <i>T&Cs</i>.\n\nReply \"Y\\N\" to your reminder.'
