# What the function may do, who may call it, and how much of it is kept warm.
Parameters:
  ProvisionedConcurrency:
    Type: Number
    MinValue: 0
    Default: ${param:provisionedConcurrency}

Conditions:
  IsProvisioned: !Not [!Equals [!Ref ProvisionedConcurrency, "0"]]

Resources:
  FunctionRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Principal: { Service: lambda.amazonaws.com }, Action: "sts:AssumeRole" }
      Policies:
        - PolicyName: write-own-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt AdmissionLogGroup.Arn

  InvokePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets CI run usher check --function
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource:
              - !GetAtt AdmissionLambdaFunction.Arn
              - !Sub ${AdmissionLambdaFunction.Arn}:provisioned

extensions:
  AdmissionProvConcLambdaAlias:
    Properties:
      ProvisionedConcurrencyConfig: !If
        - IsProvisioned
        - ProvisionedConcurrentExecutions: !Ref ProvisionedConcurrency
        - !Ref AWS::NoValue

Outputs:
  InvokePolicyArn:
    Description: Attach this to the role that CI assumes
    Value: !Ref InvokePolicy
