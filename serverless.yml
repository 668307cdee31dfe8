# Usher on AWS Lambda. docs/deploying.md is the guide.
service: usher
frameworkVersion: "4"
configValidationMode: error

# Set each here, for every stage or for one, or give it as --param NAME=VALUE.
params:
  default:
    policies: infra/fleet # files, folders and pack:NAME, with commas between
    logRetentionDays: 30
    alarmTopic: "" # the ARN of an SNS topic
    # reservedConcurrency: 100
    # provisionedConcurrency: 2

plugins:
  - ./infra/aws/bundle-plugin.mjs
  - ./infra/aws/keep-url-plugin.mjs
  - serverless-offline

provider:
  name: aws
  region: ${opt:region, env:AWS_REGION, 'us-east-1'}
  runtime: nodejs24.x
  architecture: arm64
  logRetentionInDays: ${param:logRetentionDays}
  versionFunctions: false

functions:
  admission:
    name: usher-${sls:stage}
    description: Kubernetes admission policy
    handler: .cache/lambda/index.handler
    memorySize: 1024
    timeout: 10
    role: !Sub ${FunctionRole.Arn}
    # Public, as an API server cannot sign AWS requests. Usher checks the token.
    url: true
    reservedConcurrency: ${param:reservedConcurrency, null}
    provisionedConcurrency: ${param:provisionedConcurrency, null}

package:
  excludeDevDependencies: false
  patterns: ["!**", .cache/lambda/index.mjs]

resources:
  - ${file(infra/aws/function.yml)}
  - ${file(infra/aws/monitoring.yml)}

custom:
  policies: ${param:policies}
  serverless-offline:
    host: 127.0.0.1
