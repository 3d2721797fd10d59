# Copy into .gitlab-ci.yml, or include it from there. Set the CI/CD variable WARPLINT_WHEEL to the URL of a warplint wheel.
.warplint:
  before_script:
    - python3 -m venv "$CI_PROJECT_DIR.tmp/warplint"
    - export PATH="$CI_PROJECT_DIR.tmp/warplint/bin:$PATH"
    - pip install --quiet "$WARPLINT_WHEEL"

warplint:
  extends: .warplint
  stage: test
  image: python:3.12-bookworm
  script:
    - warplint --format gitlab --output-file gl-code-quality-report.json --plan warplint-plan.json
  artifacts:
    when: always
    paths: [warplint-plan.json]
    reports:
      codequality: gl-code-quality-report.json

warplint-verify:
  extends: .warplint
  stage: test
  tags: [gpu] # A runner with a GPU, the CUDA toolkit and Python.
  needs: [warplint]
  when: on_failure
  script:
    - warplint-verify --plan warplint-plan.json
