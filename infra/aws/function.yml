# What the function may do, and who may call it.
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

Outputs:
  InvokePolicyArn:
    Description: Attach this to the role that CI assumes
    Value: !Ref InvokePolicy
