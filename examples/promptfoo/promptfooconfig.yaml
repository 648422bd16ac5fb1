# Run with `npx promptfoo eval`, with the `pgr` command on the PATH.
description: A shop's answers agree with its product table

# The echo provider gives back each test's recorded answer. Put your own prompt and provider here.
prompts:
  - "{{answer}}"
providers:
  - echo

defaultTest:
  assert:
    - type: javascript
      value: file://agrees-with-data.cjs
      metric: Agrees with the data
      config:
        graph: ../products.csv
        minScore: 1

tests:
  - description: A right answer passes
    vars:
      question: What does the Glow Max cost?
      answer: The Glow Max costs $59.
  - description: A wrong answer fails
    vars:
      question: What does the Glow Max cost?
      answer: The Glow Max costs $49.
