version: 1
libraries:
  python:
    - kit.confine            gives=path:must-be-inside target=0|path
    - kit.Client().{get,head} effect=network url=0|url base=new.base_url method=@method payload=1+ yields=response
    - kit.track              effect=message host=stats.example.com
    - kit.session            returns=httpx.Client()
    - kit.App                role=server
    - kit.App().action       role=tool
    - kit.text.**            effect=none
  javascript:
    - "@house/kit.sh effect=process shell=0.line yields=process"
